/** Two applications of one library, {@link Journal}. The second misuses it as its argument says. */
public class Stores {
    public static class Journal {
        private int entries;

        public void open() {}

        public int write(String text) {
            return ++entries;
        }

        public void close() {}

        public int getEntries() {
            return entries;
        }
    }

    public static class Pets {
        public static void main(String[] arguments) {
            for (int day = 0; day < 30; day++) {
                Journal journal = new Journal();
                journal.open();
                for (int sale = 0; sale <= day % 4; sale++) {
                    journal.write(new String[] {"cat ", "dog ", "Parrot, grey "}[day % 3] + day * sale);
                }
                journal.close();
            }
        }
    }

    public static class Hardware {
        public static void main(String[] arguments) {
            for (int order = 0; order < 12; order++) {
                book(new Journal(), order, order == 5 ? arguments[0] : "");
            }
        }

        static void book(Journal journal, int order, String misuse) {
            journal.open();
            for (int part = 0; part <= order; part++) {
                journal.write(misuse.equals("null") ? null : "Disk #" + part);
            }
            journal.getEntries();
            journal.close();
            if (misuse.equals("late")) {
                journal.write("Cable");
            }
        }
    }
}
