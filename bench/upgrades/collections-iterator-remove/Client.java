import java.util.*;
import org.apache.commons.collections4.map.AbstractReferenceMap.ReferenceStrength;
import org.apache.commons.collections4.map.ReferenceMap;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 30; round++) {
            Map<Integer, String> sessions = new ReferenceMap<>(ReferenceStrength.HARD, ReferenceStrength.HARD);
            for (int n = 0; n < 2 + round % 4; n++) {
                sessions.put(round * 10 + n, "user" + n);
            }
            for (Iterator<Integer> keys = sessions.keySet().iterator(); keys.hasNext(); ) {
                see(keys.next());
                if (round % 13 == 8 && !keys.hasNext()) {
                    keys.remove();
                }
            }
            see(sessions.size());
            see(sessions.get(round * 10));
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
