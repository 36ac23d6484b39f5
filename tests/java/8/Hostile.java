/** With an argument, a result becomes a text that is markup in every format, and a call is skipped. */
public final class Hostile {
    private static final String TEXT = "</noscript></script><img src=x onerror=document.title=1>]]>&lt;\"'```\n# @all [a](b) {0}"
            + "\u001b[2J\u0000\u202e\ud800\uffff";

    private static boolean isChanged;

    private Hostile() {}

    public static void main(String[] arguments) {
        isChanged = arguments.length > 0;
        for (int i = 0; i < 40; i++) {
            Porter.carry(i);
        }
    }

    static final class Porter {
        static void carry(int number) {
            Sign.read(number);
            if (!isChanged) {
                Door.unlock();
            }
            Door.open();
        }
    }

    static final class Sign {
        static String read(int number) {
            return isChanged ? TEXT : "</noscript><img src=y>";
        }
    }

    static final class Door {
        static void unlock() {}

        static void open() {}
    }
}
