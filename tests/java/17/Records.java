import java.util.List;
import java.util.Map;
import java.util.Set;

/** Records, and the collections of {@code List.of} and its kin. */
public final class Records {
    private Records() {}

    public static void main(String[] arguments) {
        Sink.take("record", new Line("pen", 2, List.of("red")));
        Sink.take("lists", List.of(List.of(), List.of(1, 2), List.of(3, 1, 2)));
        Sink.take("sets", List.of(Set.of(7), Set.of(2, 1), Set.of(3, 1, 2)));
        Sink.take("maps", List.of(Map.of("a", 1), Map.of("b", 2, "a", 1)));
    }

    private record Line(String item, int units, List<String> tags) {}
}
