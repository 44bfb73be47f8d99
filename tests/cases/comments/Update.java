// options: {"update": true, "prune": true}
class Update {
    /**
     * Moves.
     *
     * @param from   where it is
     * @param target where it goes,
     *               eventually
     * @return whether it moved
     */
    boolean move(int from, int destination, int speed) { return true; }

    /**
     * Stops.
     * <pre>{@code
     * @param sample not a tag
     * }</pre>
     *
     * @param force gone
     */
    void stop() {}

    /** @param second the second */
    void pair(int first, int second) {}

    /// @param old Markdown is never edited
    void marked(int fresh) {}
}
// output
class Update {
    /**
     * Moves.
     *
     * @param from   where it is
     * @param destination the given destination
     * @param speed the given speed
     * @return whether it moved
     */
    boolean move(int from, int destination, int speed) { return true; }

    /**
     * Stops.
     * <pre>{@code
     * @param sample not a tag
     * }</pre>
     */
    void stop() {}

    /**
     * @param first the given first
     * @param second the second */
    void pair(int first, int second) {}

    /// @param old Markdown is never edited
    void marked(int fresh) {}
}
