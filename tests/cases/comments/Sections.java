// options: {"sections": true}
class Sections {
    <T> T first(List<T> items, int... skipped) throws IOException {
        if (items.isEmpty()) {
            throw new NoSuchElementException();
        }
        try {
            throw new TimeoutException();
        } catch (Exception ignored) {
            return items.get(0);
        }
    }
}
// output
class Sections {
    /**
     * Computes the answer.
     *
     * @param <T> the given T
     * @param items the given items
     * @param skipped the given skipped
     * @return the result
     * @throws IOException if it goes wrong
     * @throws NoSuchElementException if it goes wrong
     */
    <T> T first(List<T> items, int... skipped) throws IOException {
        if (items.isEmpty()) {
            throw new NoSuchElementException();
        }
        try {
            throw new TimeoutException();
        } catch (Exception ignored) {
            return items.get(0);
        }
    }
}
