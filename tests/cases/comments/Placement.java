// options: {"everything": true}
record Range(int low, int high) {
    Range {}

    @Deprecated
    /** Not documentation. */
    void late() {}

    /// Markdown is documentation.
    void marked() {}

    /* package */ void shared() {}

    static final String TEXT = """
        /** Not a comment.
        """;
    int one() { return 1; } int two() { return 2; }

    static Runnable task = new Runnable() {
        public void run() {}
    };

    @interface Limit {
        int value() default 1;
    }
}
// output
record Range(int low, int high) {
    /** Computes the answer. */
    Range {}

    /** Computes the answer. */
    @Deprecated
    /** Not documentation. */
    void late() {}

    /// Markdown is documentation.
    void marked() {}

    /** Computes the answer. */
    /* package */ void shared() {}

    static final String TEXT = """
        /** Not a comment.
        """;
    /** Computes the answer. */
    int one() { return 1; } /** Computes the answer. */ int two() { return 2; }

    static Runnable task = new Runnable() {
        /** Computes the answer. */
        public void run() {}
    };

    @interface Limit {
        /** Computes the answer. */
        int value() default 1;
    }
}
