import java.io.*;
import java.util.*;
import org.apache.commons.csv.*;

/** Prints tables in several dialects, and parses them and ragged uploads. */
public final class CsvClient {
    private CsvClient() {}

    public static void main(String[] args) {
        Workload.run(args, 20, CsvClient::roundTrip, CsvClient::upload);
    }

    private static CSVFormat dialect() {
        CSVFormat.Builder builder = CSVFormat.DEFAULT.builder().setDelimiter(Workload.oneOf(",", ";", "\t", "||"));
        switch (Workload.below(5)) {
            case 0 -> builder.setQuoteMode(QuoteMode.NON_NUMERIC).setNullString("NULL");
            case 1 -> builder.setQuote(null).setEscape('\\').setRecordSeparator('\n');
            case 2 -> builder.setCommentMarker('#').setHeaderComments("stock", "by shelf");
            case 3 -> builder.setTrim(true).setTrailingDelimiter(true);
            default -> builder.setIgnoreSurroundingSpaces(true);
        }
        return builder.build();
    }

    private static void roundTrip() throws IOException {
        CSVFormat dialect = dialect();
        StringWriter text = new StringWriter();
        try (CSVPrinter out = dialect.builder().setHeader("item", "count", "note").build().print(text)) {
            for (int row = Workload.below(4); row >= 0; row--) {
                out.printRecord(Workload.phrase(), Workload.below(300), Workload.oneOf("", null, " new", "sold"));
            }
            out.printComment("checked\nby " + Workload.oneOf("Ann", "Raj"));
        }
        Workload.see(text);
        Workload.see(dialect.format(Workload.phrase(), Workload.below(10)));
        CSVFormat reading = dialect.builder().setHeader().setSkipHeaderRecord(true).build();
        try (CSVParser in = reading.parse(new StringReader(text.toString()))) {
            Workload.see(in.getHeaderNames());
            Workload.see(in.getHeaderComment());
            for (CSVRecord row : in) {
                Workload.see(row.get("item"));
                Workload.see(row.toMap());
                Workload.see(row.getRecordNumber());
                Workload.see(row.getCharacterPosition());
            }
            Workload.see(in.getTrailerComment());
            Workload.see(in.getCurrentLineNumber());
        }
    }

    private static void upload() throws IOException {
        StringBuilder text = new StringBuilder(Workload.oneOf("Name,Age", "name,age", "name,age,city", "name,,age"));
        for (int row = Workload.below(4); row >= 0; row--) {
            text.append(Workload.oneOf("\n", "\r\n", "\n\n"));
            text.append(Workload.oneOf("Li", "\"O\"\"Hara\"", "\"Ng\" ", "Sam", "Uma", "\"Vo\"x"));
            text.append(Workload.oneOf(",31", ",", ",58,Oslo", ""));
        }
        CSVFormat format = CSVFormat.RFC4180.builder().setHeader().setIgnoreHeaderCase(true)
                .setIgnoreEmptyLines(Workload.below(2) == 0).build();
        try (CSVParser in = CSVParser.parse(text.toString(), format)) {
            Workload.see(in.getHeaderMap());
            for (CSVRecord row : in.getRecords()) {
                Workload.see(row.toList());
                Workload.see(row.isConsistent());
                Workload.see(row.isSet("city"));
                Workload.attempt(() -> Workload.see(row.get("AGE")));
            }
            Workload.see(in.getFirstEndOfLine());
        }
    }
}
