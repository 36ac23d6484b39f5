import java.io.StringWriter;
import java.util.*;
import org.yaml.snakeyaml.*;
import org.yaml.snakeyaml.error.YAMLException;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static class Service {
        public String name;
        public int replicas;
        public List<String> zones;
    }

    public static void main(String[] args) throws Exception {
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        Yaml yaml = new Yaml(style);
        for (int i = 0; i < 30; i++) {
            String text = "name: web" + i + "\nreplicas: " + (1 + i % 4) + "\nzones: [a, z" + i % 3
                    + (i % 14 == 6 ? "\n" : "]\n");
            try {
                Service service = yaml.loadAs(text, Service.class);
                see(service.name + " " + service.replicas + " " + service.zones);
                for (Object document : yaml.loadAll(text + "---\nweight: " + i + ".5\n")) {
                    StringWriter out = new StringWriter();
                    yaml.dump(document, out);
                    see(out);
                }
            } catch (YAMLException e) {
                see(e.getClass().getName() + " " + e.getMessage());
            }
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
