import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.commons.io.input.BoundedInputStream;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 45; i++) {
            String frame = "MSG:reading " + i * 13 + " from sensor " + i % 6;
            InputStream wire = new ByteArrayInputStream((frame + "|next frame").getBytes(StandardCharsets.UTF_8));
            try (BoundedInputStream in =
                    BoundedInputStream.builder().setInputStream(wire).setMaxCount(frame.length()).get()) {
                byte[] buffer = new byte[64];
                if (i % 20 == 14) {
                    in.mark(4);
                    see(in.read(buffer, 0, 4));
                    in.reset();
                }
                int length = in.read(buffer, 0, buffer.length);
                see(new String(buffer, 0, length, StandardCharsets.UTF_8));
                see(in.read());
            }
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
