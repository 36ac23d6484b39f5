import java.util.Random;
import java.util.UUID;

/**
 * The PC builder of the GK-tail paper. -Dfault=choice builds a game station where a server was asked for, and
 * -Dfault=other where a workstation was.
 */
public class Computers {
    static final int SERVER = 1, WORKSTATION = 2, GAME_STATION = 3;

    static class Builder {
        void addBoard(String serial, long time) {}

        void addProcessor(int type) {}

        void addMemory(int megabytes) {}

        void addDisk(int type) {}

        void addVideo(int type) {}

        void addSound(int type) {}

        void addNetwork(int type) {}
    }

    static class Director {
        private final Builder builder = new Builder();
        private final Random random = new Random();

        void construct(int choice) {
            String fault = System.getProperty("fault", "");
            int mistaken = fault.equals("choice") ? SERVER : fault.equals("other") ? WORKSTATION : 0;
            int built = choice == mistaken ? GAME_STATION : choice;
            builder.addBoard(UUID.randomUUID().toString(), System.currentTimeMillis());
            builder.addProcessor(1);
            if (built == SERVER) {
                builder.addProcessor(1);
            }
            builder.addMemory(512);
            builder.addDisk(random.nextInt(1_000_000));
            builder.addVideo(1);
            if (built == GAME_STATION) {
                builder.addSound(2);
            }
            builder.addNetwork(1);
        }
    }

    public static void main(String[] arguments) {
        Director director = new Director();
        for (int order = 0; order < 6; order++) {
            director.construct(1 + order % 3);
        }
    }
}
