import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.CharArrayReader;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;

/** What a caller hands to a library: streams, formats, its own objects, and the library's objects in containers. */
public final class Inputs {
    private final String outerState = "outer";

    private Inputs() {}

    public static void main(String[] arguments) throws IOException {
        streams();
        SimpleDateFormat dates = new SimpleDateFormat("yyyy-MM", Locale.FRANCE);
        dates.setTimeZone(TimeZone.getTimeZone("Asia/Tokyo"));
        Sink.take("dates", dates);
        Sink.take("numbers", new DecimalFormat("#,##0.00 kg", new DecimalFormatSymbols(Locale.GERMANY)));
        Sink.take("context", MathContext.DECIMAL32);
        Sink.take("own", new Inputs().new Account());

        Row row = new Row();
        Sink.take("alone", row);
        Sink.take("list", Arrays.asList(null, row));
        Sink.take("array", new Row[] {row});
        Sink.take("map", Collections.singletonMap("key", row));
        Sink.take("optional", Optional.of(row));
        Sink.take("set", new HashSet<>(Arrays.asList(row)));
        Sink.take("nested", Arrays.asList(Optional.of(row)));
    }

    private static void streams() throws IOException {
        Reader text = new StringReader("a,b");
        text.read();
        Sink.take("string", text);
        Sink.take("secret", new StringReader("jdbc:h2:mem:a;password=hunter2hunter2"));
        Sink.take("characters", new CharArrayReader("abcdef".toCharArray(), 1, 3));
        byte[] bytes = "one\ntwo".getBytes(StandardCharsets.UTF_8);
        BufferedReader lines = new BufferedReader(new InputStreamReader(
                new DataInputStream(new BufferedInputStream(new ByteArrayInputStream(bytes))), StandardCharsets.UTF_8));
        lines.readLine();
        Sink.take("wrapped", lines);
        lines.close();
        Sink.take("closed", lines);
        Sink.take("unreadable", new InputStreamReader(new FileInputStream(FileDescriptor.in), StandardCharsets.UTF_8));
        PrintWriter printer = new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new ByteArrayOutputStream(), StandardCharsets.UTF_8)));
        printer.append("printed").flush();
        Sink.take("printer", printer);
    }

    public static final class Row {}

    final class Account {
        private final String owner = outerState.concat("'s");
        private final String password = "correct horse".concat(" battery");
        private final int cents = owner.length();

        public int getCents() { return cents; }
    }
}
