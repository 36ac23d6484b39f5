import com.fasterxml.jackson.databind.*;
import java.io.StringWriter;
import java.util.*;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static class Loan {
        public String book;
        public int renewals;
        public Date returned;
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
        for (int i = 0; i < 40; i++) {
            Loan loan = new Loan();
            loan.book = "Volume " + i;
            loan.renewals = i % 3;
            loan.returned = i % 17 == 11 ? new Date(1600000000000L + i * 86400000L) : null;
            StringWriter out = new StringWriter();
            mapper.writeValue(out, loan);
            see(out);
            JsonNode tree = mapper.readTree(out.toString());
            see(tree.get("book").asText());
            see(tree.path("renewals").asInt());
            see(tree.hasNonNull("returned"));
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
