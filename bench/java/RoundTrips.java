import com.google.gson.Gson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Usage: RoundTrips SEED COUNT. Writes random orders as JSON, and reads them back. */
public final class RoundTrips {
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCXYZ0123456789  -_<\"\\\n\u00e9\u4e16";

    private final Random random;

    private RoundTrips(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] arguments) {
        RoundTrips source = new RoundTrips(Long.parseLong(arguments[0]));
        Gson gson = new Gson();
        long characters = 0;
        for (int left = Integer.parseInt(arguments[1]); left > 0; left--) {
            String json = gson.toJson(source.order());
            if (!json.equals(gson.toJson(gson.fromJson(json, Order.class)))) {
                throw new AssertionError("changed by a round trip: " + json);
            }
            characters += json.length();
        }
        System.out.println(characters + " characters");
    }

    private Order order() {
        Order order = new Order();
        order.id = random.nextLong();
        order.status = Status.values()[random.nextInt(Status.values().length)];
        order.customer = sometimesNull(this::customer);
        order.items = list(5, this::item);
        order.counts = new LinkedHashMap<>();
        list(3, this::text).forEach(key -> order.counts.put(key, random.nextInt(2_000) - 1_000));
        order.note = sometimesNull(this::text);
        return order;
    }

    private Customer customer() {
        Customer customer = new Customer();
        customer.name = text();
        customer.age = sometimesNull(() -> 18 + random.nextInt(70));
        customer.isMember = random.nextBoolean();
        customer.referrer = random.nextInt(4) == 0 ? customer() : null;
        return customer;
    }

    private Item item() {
        Item item = new Item();
        item.name = text();
        item.units = 1 + random.nextInt(20);
        item.price = random.nextInt(100_000) / 100.0;
        item.tags = sometimesNull(() -> list(3, () -> sometimesNull(this::text)));
        return item;
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        list(16, () -> LETTERS.charAt(random.nextInt(LETTERS.length()))).forEach(text::append);
        return text.toString();
    }

    private <T> List<T> list(int longest, Supplier<T> element) {
        List<T> list = new ArrayList<>();
        for (int left = random.nextInt(longest + 1); left > 0; left--) {
            list.add(element.get());
        }
        return list;
    }

    private <T> T sometimesNull(Supplier<T> value) {
        return random.nextInt(5) == 0 ? null : value.get();
    }

    enum Status { NEW, PAID, SHIPPED, CANCELLED }

    public static final class Order {
        public long id;
        public Status status;
        public Customer customer;
        public List<Item> items;
        public Map<String, Integer> counts;
        public String note;
    }

    public static final class Customer {
        public String name;
        public Integer age;
        public boolean isMember;
        public Customer referrer;
    }

    public static final class Item {
        public String name;
        public int units;
        public double price;
        public List<String> tags;
    }
}
