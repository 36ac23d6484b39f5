import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Usage: Programs h2|lucene COUNT. Stores so many random records, and looks as many up. */
public final class Programs {
    private static final Random RANDOM = new Random(1);

    private Programs() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        int count = Integer.parseInt(arguments[1]);
        System.out.println(arguments[0].equals("h2") ? h2(count) : lucene(count));
    }

    private static long h2(int count) throws SQLException {
        long sum = 0;
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
            connection.createStatement().execute("create table sale (id int primary key, item varchar, cents int)");
            PreparedStatement insert = connection.prepareStatement("insert into sale values (?, ?, ?)");
            for (int id = 0; id < count; id++) {
                insert.setInt(1, id);
                insert.setString(2, words(3));
                insert.setInt(3, RANDOM.nextInt(10_000));
                insert.executeUpdate();
            }
            PreparedStatement select = connection.prepareStatement("select sum(cents) from sale where id between ? and ? + 20");
            for (int query = 0; query < count; query++) {
                int first = RANDOM.nextInt(count);
                select.setInt(1, first);
                select.setInt(2, first);
                try (ResultSet rows = select.executeQuery()) {
                    sum += rows.next() ? rows.getLong(1) : 0;
                }
            }
        }
        return sum;
    }

    private static long lucene(int count) throws IOException {
        long hits = 0;
        try (Directory directory = new ByteBuffersDirectory()) {
            try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer()))) {
                for (int id = 0; id < count; id++) {
                    Document document = new Document();
                    document.add(new TextField("body", words(40), Field.Store.NO));
                    writer.addDocument(document);
                }
            }
            IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(directory));
            for (int query = 0; query < count; query++) {
                hits += searcher.search(new TermQuery(new Term("body", words(1))), 5).scoreDocs.length;
            }
        }
        return hits;
    }

    private static String words(int count) {
        return RANDOM.ints(count, 0, 200_000).mapToObj(number -> "w" + Integer.toString(number, 36)).collect(Collectors.joining(" "));
    }
}
