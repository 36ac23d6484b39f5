import java.io.*;
import java.util.*;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.SequenceReader;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    static class Chapter extends StringReader {
        final String name;

        Chapter(String name, String text) {
            super(text);
            this.name = name;
        }

        @Override
        public void close() {
            see("released " + name);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int book = 0; book < 25; book++) {
            List<Reader> chapters = new ArrayList<>();
            for (int n = 0; n < 1 + book % 3; n++) {
                String name = FilenameUtils.getBaseName("books/" + book + "/chapter" + n + ".txt");
                chapters.add(new Chapter(name, "Text of " + name + " in book " + book + ". "));
            }
            try (SequenceReader whole = new SequenceReader(chapters)) {
                char[] page = new char[24];
                for (int length; (length = whole.read(page, 0, page.length)) > 0; ) {
                    see(new String(page, 0, length));
                }
            }
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
