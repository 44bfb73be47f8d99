// options: {}
interface Shape {
    double area();
}

class Square implements Shape {
    public double area() { return 1; }

    public double area(int decimals) { return 1; }

    @Override public int compareTo(Square other) { return 0; }

    public String toString() { return ""; }

    private void reset() {}

    @Test void growsWhenScaled() {}
}
// output
interface Shape {
    /** Computes the answer. */
    double area();
}

class Square implements Shape {
    public double area() { return 1; }

    /** Computes the answer. */
    public double area(int decimals) { return 1; }

    @Override public int compareTo(Square other) { return 0; }

    public String toString() { return ""; }

    private void reset() {}

    @Test void growsWhenScaled() {}
}
