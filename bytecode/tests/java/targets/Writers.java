import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** A method's name says whether it may change its receiver. */
public class Writers {
    private final List<String> names = new ArrayList<>();
    private final int[] counts = new int[2];
    private BigDecimal total = BigDecimal.ONE;
    private String cached;
    private long size;

    void writesField() { size++; }

    void writesThroughHelper() { writesField(); }

    void writesArray(boolean first) { counts[first ? 0 : 1] += 2; }

    void writesByCopy(int[] from) { System.arraycopy(from, 0, counts, 0, 2); }

    void writesList() {
        List<String> alias = names;
        alias.add(cached == null ? "" : cached);
    }

    void writesOnce(String text) {
        if (cached == null) cached = text;
    }

    void writesAfterTest() {
        if (cached == null) size();
        cached = null;
    }

    int size() { return names.size() + counts[0]; }

    BigDecimal sum() { return total.add(total); }

    String lazy() {
        if (cached == null) cached = names.toString();
        return cached;
    }

    String lazyWithEarlyReturn() {
        String known = cached;
        if (known != null) return known;
        return cached = names.toString();
    }

    String lazyInElse() { return cached != null ? cached : (cached = names.toString()); }

    Writers copy(List<String> into) {
        Writers copy = new Writers();
        copy.size = size;
        into.addAll(names);
        return copy;
    }

    IntUnaryOperator bound(long wide, int step) { return value -> value + step + (int) wide + size(); }

    static IntUnaryOperator unbound(int step) { return value -> value + step; }
}
