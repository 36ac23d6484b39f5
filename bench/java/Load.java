import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Usage: Load [JAR...]. Loads each class of the jars without initialising it, and prints their number. */
public final class Load {
    private Load() {}

    public static void main(String[] jars) throws IOException {
        int loaded = 0;
        for (String jar : jars) {
            try (ZipFile file = new ZipFile(jar)) {
                for (ZipEntry entry : file.stream().toList()) {
                    loaded += load(entry.getName());
                }
            }
        }
        System.out.println(loaded);
    }

    private static int load(String entry) {
        if (!entry.endsWith(".class") || entry.contains("-")) {
            return 0;
        }
        try {
            Class.forName(entry.substring(0, entry.length() - 6).replace('/', '.'), false, Load.class.getClassLoader());
            return 1;
        } catch (ClassNotFoundException | LinkageError optional) {
            return 0;
        }
    }
}
