"""Training of the topic predictors, and the study of Zhao and Ainabekova's "Learning Comment Topics from Code"."""
