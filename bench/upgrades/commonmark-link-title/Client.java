import java.util.*;
import org.commonmark.node.*;
import org.commonmark.parser.Parser;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    static class LinkLister extends AbstractVisitor {
        @Override
        public void visit(Link link) {
            see(link.getDestination());
            see(link.getTitle());
        }
    }

    public static void main(String[] args) throws Exception {
        Parser parser = Parser.builder().build();
        for (int i = 0; i < 36; i++) {
            String title = i % 3 == 0 ? "" : "\n\"Guide " + i + "\"" + (i % 15 == 10 ? " is out of date" : "");
            String page = "# Step " + i + "\n\nRead *the* [guide].\n\n[guide]: /guides/" + i + title + "\n";
            parser.parse(page).accept(new LinkLister());
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
