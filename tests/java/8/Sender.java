import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A client of {@link Post}, which tests edit. */
public class Sender {
    public static void main(String[] arguments) throws IOException {
        List<String> cities = Arrays.asList("Oslo", "Bergen", "Lima", "Accra", "Quito");
        Post post = new Post();
        for (int i = 0; i < 20; i++) {
            String city = cities.get(i % 5) + i;
            post.price(city);
            Post.Parcel parcel = post.pack(city, 130 + 70 * i);
            parcel.stamp("fragile");
            parcel.cost(3);
            Post.label(parcel);
            Post.nextNumber();
            Post.isInspected();
            Post.zip("z" + new Random().nextInt(3));
        }
        try {
            Post.zip("");
        } catch (RuntimeException expected) {
            Post.visit(cities, city -> !city.equals("Accra"));
        }
        Post.route(new ArrayList<>(cities));
        Path file = Files.createTempFile("address", ".txt");
        Files.write(file, Collections.singleton(" Main Street "));
        try (Reader reader = Files.newBufferedReader(file)) {
            Post.firstLine(reader);
        }
        Files.delete(file);
    }
}
