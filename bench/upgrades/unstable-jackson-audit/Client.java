import com.fasterxml.jackson.databind.*;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.*;
import java.net.*;
import java.time.*;
import java.util.*;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static class Entry {
        public UUID id = UUID.randomUUID();
        public Date at = new Date();
        public String day = LocalDate.now().toString();
        public String weekday = LocalDate.now().getDayOfWeek().name();
        public long ticks = System.nanoTime();
        public long process = ProcessHandle.current().pid();
        public String directory = System.getProperty("user.dir");
        public String runtime = System.getProperty("java.version");
        public String lock = new Object().toString();
        public String origin;
        public String action;
        public int shard;
        public boolean sampled;
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
        Random random = new Random();
        String host = InetAddress.getLocalHost().getHostName();
        for (int i = 0; i < 30; i++) {
            Entry entry = new Entry();
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                entry.origin = "http://" + host + ":" + socket.getLocalPort() + "/audit";
            }
            entry.action = i % 4 == 0 ? "login" : "view " + i;
            entry.shard = random.nextInt(3);
            entry.sampled = random.nextBoolean();
            File file = File.createTempFile("audit", ".json");
            mapper.writeValue(file, entry);
            see(mapper.readValue(file, Entry.class).action);
            ObjectNode tree = (ObjectNode) mapper.readTree(file);
            tree.put("file", file.getPath()).put("expires", Instant.now().plusSeconds(3600).toString());
            tree.put("token", Long.toHexString(random.nextLong())).put("load", random.nextDouble());
            see(tree.size());
            tree.get("shard").asInt();
            tree.get("weekday").asText();
            if (tree.get("sampled").asBoolean()) {
                mapper.writeValueAsBytes(tree);
            }
            file.delete();
            try {
                mapper.readTree(file);
            } catch (IOException e) {
                see(e.getClass().getName());
            }
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
