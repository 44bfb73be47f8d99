"use strict";
// Users' text reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
byId("theme").onclick = () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};

