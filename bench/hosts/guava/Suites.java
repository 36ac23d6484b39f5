import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.testing.ListTestSuiteBuilder;
import com.google.common.collect.testing.MapTestSuiteBuilder;
import com.google.common.collect.testing.TestStringListGenerator;
import com.google.common.collect.testing.TestStringMapGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.MapFeature;
import com.google.common.collect.testing.google.MultisetTestSuiteBuilder;
import com.google.common.collect.testing.google.TestStringMultisetGenerator;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import junit.framework.TestResult;
import junit.framework.TestSuite;

/** Runs guava-testlib's suites on three of Guava's collections. */
public final class Suites {
    private Suites() {}

    public static void main(String[] arguments) {
        TestResult result = new TestResult();
        List.of(list(), map(), multiset()).forEach(suite -> suite.run(result));
        Collections.list(result.failures()).forEach(failure -> System.out.println(failure.trace()));
        Collections.list(result.errors()).forEach(error -> System.out.println(error.trace()));
        System.out.println(result.runCount() + " tests, " + (result.failureCount() + result.errorCount()) + " failed");
        System.exit(result.wasSuccessful() && result.runCount() >= 1_000 ? 0 : 1);
    }

    private static TestSuite list() {
        TestStringListGenerator generator = new TestStringListGenerator() {
            @Override
            protected List<String> create(String[] elements) { return ImmutableList.copyOf(elements); }
        };
        return ListTestSuiteBuilder.using(generator).named("ImmutableList")
                .withFeatures(CollectionSize.ANY, CollectionFeature.SERIALIZABLE, CollectionFeature.ALLOWS_NULL_QUERIES)
                .createTestSuite();
    }

    private static TestSuite map() {
        TestStringMapGenerator generator = new TestStringMapGenerator() {
            @Override
            protected Map<String, String> create(Map.Entry<String, String>[] entries) {
                Map<String, String> map = Maps.filterKeys(new LinkedHashMap<>(), key -> true);
                Arrays.stream(entries).forEach(entry -> map.put(entry.getKey(), entry.getValue()));
                return map;
            }
        };
        return MapTestSuiteBuilder.using(generator).named("Maps.filterKeys")
                .withFeatures(CollectionSize.ANY, MapFeature.GENERAL_PURPOSE, MapFeature.ALLOWS_NULL_KEYS,
                        MapFeature.ALLOWS_NULL_VALUES, MapFeature.ALLOWS_ANY_NULL_QUERIES)
                .createTestSuite();
    }

    private static TestSuite multiset() {
        TestStringMultisetGenerator generator = new TestStringMultisetGenerator() {
            @Override
            protected Multiset<String> create(String[] elements) {
                return LinkedHashMultiset.create(Arrays.asList(elements));
            }
        };
        return MultisetTestSuiteBuilder.using(generator).named("LinkedHashMultiset")
                .withFeatures(CollectionSize.ANY, CollectionFeature.KNOWN_ORDER, CollectionFeature.GENERAL_PURPOSE,
                        CollectionFeature.ALLOWS_NULL_VALUES, CollectionFeature.FAILS_FAST_ON_CONCURRENT_MODIFICATION)
                .createTestSuite();
    }
}
