import java.util.*;
import org.apache.commons.collections4.set.UnmodifiableNavigableSet;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static void main(String[] args) throws Exception {
        for (int day = 0; day < 40; day++) {
            TreeSet<Integer> free = new TreeSet<>(Arrays.asList(8 + day % 3, 11, 13 + day % 4, 17));
            NavigableSet<Integer> slots = UnmodifiableNavigableSet.unmodifiableNavigableSet(free);
            see(slots.ceiling(9 + day % 10));
            try {
                if (day % 15 == 7) {
                    see(slots.pollFirst());
                } else if (day % 9 == 4) {
                    see(slots.add(20));
                }
            } catch (UnsupportedOperationException e) {
                see("read only");
            }
            see(slots.first());
            see(slots.size());
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
