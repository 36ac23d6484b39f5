import java.util.*;
import org.apache.commons.text.*;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static void main(String[] args) throws Exception {
        String[] streets = {"mill lane", "high street", "the old coach road by the north gate", "quay side"};
        for (int i = 0; i < 48; i++) {
            String street = WordUtils.capitalize(streets[i % streets.length]);
            TextStringBuilder stored = new TextStringBuilder().append(i).append(' ').append(street);
            TextStringBuilder typed = i % 20 == 9 ? new TextStringBuilder(100) : new TextStringBuilder();
            typed.append(i % 3 == 1 ? i + 1 : i).append(' ').append(street);
            see(stored.equals(typed));
            see(stored.appendFixedWidthPadLeft(i * 7, 5, '.').toString());
            see(typed.length());
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
