import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/**
 * Has the JVM verify every class under a directory, without initialising any. Exits with 1 if one is rejected.
 *
 * <p>The directory must also be on the class path. For java.base, pass {@code -Xverify:all} and
 * {@code --patch-module java.base=DIRECTORY} instead ({@code -Xbootclasspath/p:DIRECTORY} on JDK 8), and add the
 * stand-in probe class to that path.
 */
public final class Verify {
    private int verified;
    private int rejected;
    private int unlinked;

    private Verify() {}

    public static void main(String[] arguments) throws IOException {
        Path root = Paths.get(arguments[0]);
        Verify counts = new Verify();
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString())
                    .filter(file -> file.endsWith(".class") && !file.startsWith("META-INF"))
                    .forEach(file -> counts.verify(file.replaceAll("\\.class$", "").replace(File.separatorChar, '.')));
        }
        System.out.printf("%d verified, %d rejected, %d not linked%n", counts.verified, counts.rejected, counts.unlinked);
        System.exit(counts.rejected == 0 ? 0 : 1);
    }

    private void verify(String name) {
        try {
            // HotSpot links, and so verifies, a class before it lists its members.
            Class.forName(name, false, Verify.class.getClassLoader()).getConstructors();
            verified++;
        } catch (VerifyError | ClassFormatError error) {
            System.err.println("rejected " + name + ": " + error);
            rejected++;
        } catch (ClassNotFoundException | LinkageError error) {
            System.err.println("not linked " + name + ": " + error);
            unlinked++;
        }
    }
}
