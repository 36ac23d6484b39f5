import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Writes to last-test.txt when the last test ended, in milliseconds since 1970. */
public final class LastTest implements TestExecutionListener {
    private volatile long ended;

    @Override
    public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
        if (identifier.isTest()) {
            ended = System.currentTimeMillis();
        }
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        try {
            Files.writeString(Path.of("last-test.txt"), Long.toString(ended));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
