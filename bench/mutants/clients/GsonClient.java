import com.google.gson.*;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.*;
import java.io.*;
import java.math.BigDecimal;
import java.util.*;

/** Binds beans, edits trees, and reads and writes streams of tokens. */
public final class GsonClient {
    enum State { OPEN, @SerializedName("sent") SHIPPED }

    static final class Code {
        String text;
    }

    static final class Order {
        long orderNumber = Workload.below(100_000);
        String note = Workload.below(4) == 0 ? null : Workload.phrase();
        boolean paid = Workload.below(2) == 0;
        State state = State.values()[Workload.below(2)];
        BigDecimal total = BigDecimal.valueOf(Workload.below(9000), 2);
        int[] sizes = {Workload.below(50), -Workload.below(9)};
        List<String> items = new ArrayList<>(List.of(Workload.phrase(), Workload.phrase()));
        Map<String, Double> weights = new TreeMap<>(Map.of(Workload.oneOf("net", "gross"), Workload.below(80) / 8.0));
        Code code = new Code();

        String describe() {
            return Arrays.asList(orderNumber, note, paid, state, total, Arrays.toString(sizes), items, weights)
                    + (code == null ? null : code.text);
        }
    }

    private GsonClient() {}

    public static void main(String[] args) {
        Workload.run(args, 12, GsonClient::bind, GsonClient::editTree, GsonClient::stream);
    }

    private static void bind() {
        JsonSerializer<Code> codes = (code, type, context) -> new JsonPrimitive("C-" + code.text);
        JsonDeserializer<Code> decoder = (element, type, context) -> {
            Code code = new Code();
            code.text = element.getAsString();
            return code;
        };
        GsonBuilder builder = new GsonBuilder().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES);
        if (Workload.below(2) == 0) {
            builder.setPrettyPrinting().serializeNulls();
            builder.registerTypeAdapter(Code.class, codes).registerTypeAdapter(Code.class, decoder);
        }
        Gson gson = builder.create();
        String text = gson.toJson(List.of(new Order(), new Order()));
        Workload.see(text);
        List<Order> copies = gson.fromJson(text, new TypeToken<List<Order>>() {}.getType());
        for (Order copy : copies) {
            Workload.see(copy.describe());
        }
        Workload.see(gson.fromJson(gson.toJsonTree(new Order()), Order.class).describe());
        Workload.see(gson.fromJson(text.substring(0, 5 + Workload.below(90)), Object.class));
    }

    private static void editTree() {
        String text = "{id: " + Workload.below(500) + ", 'tags': [\"a\\u0041\", 2.5e1, null, true] /* draft */}";
        JsonObject tree = JsonParser.parseString(text).getAsJsonObject();
        JsonObject before = tree.deepCopy();
        for (int i = Workload.below(7); i > 0; i--) {
            tree.addProperty(Workload.oneOf("at", "by", "cc", "to", "up", "via"), Workload.phrase());
        }
        Workload.see(tree.remove(Workload.oneOf("at", "by", "cc")));
        Workload.see(tree.get("id").getAsInt());
        Workload.see(tree.has("via"));
        Workload.see(tree.equals(before));
        Workload.see(tree.size());
        for (JsonElement tag : tree.getAsJsonArray("tags")) {
            Workload.see(tag.isJsonPrimitive() ? tag.getAsString() : "none");
        }
        Workload.see(tree.toString());
    }

    private static void stream() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonWriter out = new JsonWriter(text)) {
            out.beginObject().name("count").value(Workload.below(2000) - 1000L);
            out.name("skipped").beginArray().value(false).nullValue().value(Workload.phrase()).endArray();
            out.name("label").value(Workload.phrase()).endObject();
        }
        Workload.see(text);
        try (JsonReader in = new JsonReader(new StringReader(text.toString()))) {
            in.beginObject();
            while (in.hasNext()) {
                Workload.see(in.nextName());
                switch (in.peek()) {
                    case NUMBER -> Workload.see(in.nextLong());
                    case STRING -> Workload.see(in.nextString());
                    default -> in.skipValue();
                }
                Workload.see(in.getPath());
            }
            in.endObject();
        }
    }
}
