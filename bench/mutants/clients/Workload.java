import java.nio.charset.StandardCharsets;
import java.util.*;

/** Seeded data for a client, and a digest of all that it receives. The first argument is the seed. */
final class Workload {
    private static final StringBuilder RECEIVED = new StringBuilder();
    private static Random random;

    interface Step {
        void run() throws Exception;
    }

    private Workload() {}

    static void run(String[] args, int rounds, Step... steps) {
        random = new Random(Long.parseLong(args[0]));
        for (int round = 0; round < rounds; round++) {
            for (Step step : steps) {
                attempt(step);
            }
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(RECEIVED.toString().getBytes(StandardCharsets.UTF_8)));
    }

    /** Mutants throw errors too, and the client must still exit with 0. */
    static void attempt(Step step) {
        try {
            step.run();
        } catch (Throwable thrown) {
            see(thrown.getClass().getName() + " " + thrown.getMessage());
        }
    }

    static void see(Object value) {
        RECEIVED.append(value).append('\n');
    }

    static int below(int bound) {
        return random.nextInt(bound);
    }

    static String oneOf(String... choices) {
        return choices[below(choices.length)];
    }

    static String phrase() {
        return oneOf("red", "Tall", "3", "caf\u00e9", "a&b", "<new>", "#1") + oneOf(" ", ", ", "\n", "\t", " \"", "\\")
                + oneOf("kettle", "lamp ", "rope", "map;");
    }
}
