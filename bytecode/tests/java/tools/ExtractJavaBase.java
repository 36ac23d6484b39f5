import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/** Copies the classes of this JVM's java.base, or on JDK 8 of its rt.jar, into a directory. */
public final class ExtractJavaBase {
    private ExtractJavaBase() {}

    public static void main(String[] arguments) throws IOException {
        Path runtimeJar = Paths.get(System.getProperty("java.home"), "lib", "rt.jar");
        Path root = Files.exists(runtimeJar)
                ? FileSystems.newFileSystem(runtimeJar, (ClassLoader) null).getPath("/")
                : FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base");
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : (Iterable<Path>) files.filter(path -> path.toString().endsWith(".class"))::iterator) {
                Path copy = Paths.get(arguments[0], root.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }
}
