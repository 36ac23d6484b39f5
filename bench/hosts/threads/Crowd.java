import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Parks 100,000 virtual threads inside a watched call, all at once. */
public final class Crowd {
    private static final int THREADS = 100_000;

    private Crowd() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        Gate gate = new Gate();
        List<Future<Long>> fares = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int number = 0; number < THREADS; number++) {
                Ticket ticket = new Ticket(number, "zone " + number % 7);
                fares.add(threads.submit(() -> gate.pass(ticket)));
            }
        }
        long total = 0;
        for (Future<Long> fare : fares) {
            total += fare.get();
        }
        System.out.println(fares.size() + " threads, total " + total);
    }

    record Ticket(int number, String zone) {}

    static final class Gate {
        private final CountDownLatch everyone = new CountDownLatch(THREADS);

        long pass(Ticket ticket) throws InterruptedException {
            everyone.countDown();
            everyone.await();
            return (long) ticket.number() * ticket.zone().length();
        }
    }
}
