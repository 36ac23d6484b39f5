import java.util.*;

/** Getters that need more than JDK 8. */
public class ComputedCopies {
    private final List<String> words = new ArrayList<>(Arrays.asList("b", "a", "c"));

    public List<String> getList() { return List.copyOf(words); }
    public Set<String> getSet() { return Set.copyOf(words); }
    public Map<String, Integer> getMap() { return Map.of(words.get(0), 1, words.get(1), 2); }

    public static void main(String[] arguments) throws Exception {
        Sink.take("ComputedCopies", new ComputedCopies());
        Computed.takeRealResults(new ComputedCopies());
    }
}
