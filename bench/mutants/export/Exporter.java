import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import org.pitest.classinfo.*;
import org.pitest.classpath.ClassloaderByteArraySource;
import org.pitest.mutationtest.engine.*;
import org.pitest.mutationtest.engine.gregor.GregorMutater;
import org.pitest.mutationtest.engine.gregor.config.Mutator;

/**
 * Exports mutants from PIT's engine, which needs no tests. Each jar that it writes goes before the library's.
 *
 * <pre>
 * Exporter CLASS_PATH JAR probe                     writes probed.jar, whose run lists its sites in reached.txt
 * Exporter CLASS_PATH JAR sample PREFIX COUNT DIR   writes DIR/N/{mutant.jar,marked.jar,description.txt,method.txt}
 * </pre>
 */
public final class Exporter {
    private static final long SEED = 1;

    private final ClassByteArraySource classes;
    private final Mutater mutater;
    private final List<MutationDetails> sites = new ArrayList<>();

    public static void main(String[] args) throws IOException {
        Exporter exporter = new Exporter(args[0], args[1]);
        if (args[2].equals("probe")) {
            exporter.probe();
        } else {
            exporter.sample(args[3], Integer.parseInt(args[4]), Path.of(args[5]));
        }
    }

    private Exporter(String classPath, String jar) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader jdk = ClassLoader.getPlatformClassLoader();
        classes = new ClassloaderByteArraySource(new URLClassLoader(urls.toArray(new URL[0]), jdk));
        // A run of PIT leaves static initialisers out as well.
        mutater = new GregorMutater(classes, method -> !method.getName().equals("<clinit>"), Mutator.newDefaults());
        try (ZipFile library = new ZipFile(jar)) {
            library.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.contains("-"))
                    .sorted()
                    .map(name -> ClassName.fromString(name.substring(0, name.lastIndexOf('.'))))
                    .forEach(name -> sites.addAll(mutater.findMutations(name)));
        }
    }

    private void probe() throws IOException {
        Map<ClassName, MarkedClass> probed = new HashMap<>();
        for (int number = 0; number < sites.size(); number++) {
            MutationDetails site = sites.get(number);
            probed.computeIfAbsent(site.getClassName(), name -> new MarkedClass(original(name), original(name)))
                    .mark(site, "noteSite", Integer.toString(number));
        }
        Map<ClassName, byte[]> contents = new HashMap<>();
        probed.forEach((name, type) -> contents.put(name, type.bytes()));
        writeJarWithReach(Path.of("probed.jar"), contents);
    }

    private void sample(String libraryPrefix, int count, Path directory) throws IOException {
        List<String> reached = Files.readAllLines(Path.of("reached.txt"));
        List<Integer> covered = new ArrayList<>(reached.stream().map(Integer::valueOf).distinct().sorted().toList());
        System.out.println(covered.size() + " of " + sites.size() + " mutants are covered");
        Collections.shuffle(covered, new Random(SEED));
        for (int drawn = 0; drawn < Math.min(count, covered.size()); drawn++) {
            MutationDetails site = sites.get(covered.get(drawn));
            ClassName name = site.getClassName();
            Path folder = Files.createDirectories(directory.resolve(Integer.toString(drawn)));
            byte[] mutant = mutater.getMutation(site.getId()).getBytes();
            writeJar(folder.resolve("mutant.jar"), Map.of(name, mutant));
            MarkedClass marked = new MarkedClass(original(name), mutant);
            marked.mark(site, "noteBorderCalls", libraryPrefix);
            writeJarWithReach(folder.resolve("marked.jar"), Map.of(name, marked.bytes()));
            String place = name.getNameWithoutPackage() + "." + site.getMethod() + ":" + site.getLineNumber();
            Files.writeString(folder.resolve("description.txt"), place + " " + site.getDescription());
            String method = name.asJavaName() + "." + site.getMethod() + site.getId().getLocation().getMethodDesc();
            Files.writeString(folder.resolve("method.txt"), method);
        }
    }

    private byte[] original(ClassName name) {
        return classes.getBytes(name.asJavaName()).orElseThrow();
    }

    private static void writeJarWithReach(Path jar, Map<ClassName, byte[]> contents) throws IOException {
        Map<ClassName, byte[]> all = new HashMap<>(contents);
        byte[] reach = ClassloaderByteArraySource.fromContext().getBytes("Reach").orElseThrow();
        all.put(ClassName.fromString("Reach"), reach);
        writeJar(jar, all);
    }

    private static void writeJar(Path jar, Map<ClassName, byte[]> contents) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<ClassName, byte[]> type : contents.entrySet()) {
                out.putNextEntry(new ZipEntry(type.getKey().asInternalName() + ".class"));
                out.write(type.getValue());
            }
        }
    }
}
