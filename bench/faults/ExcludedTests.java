import java.util.Arrays;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.FilterFactory;
import org.junit.runner.FilterFactoryParams;
import org.junit.runner.manipulation.Filter;

/** Lets JUnitCore leave out single tests: {@code --filter=ExcludedTests=method(Class);method(Class)}. */
public final class ExcludedTests implements FilterFactory {
    @Override
    public Filter createFilter(FilterFactoryParams parameters) {
        List<String> excluded = Arrays.asList(parameters.getArgs().split(";"));
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return !excluded.contains(test.getDisplayName());
            }

            @Override
            public String describe() {
                return "all but " + excluded;
            }
        };
    }
}
