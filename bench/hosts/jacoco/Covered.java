import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jacoco.agent.rt.RT;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** Does some work, then prints JaCoCo's coverage of each method against the class files on disk. */
public final class Covered {
    private Covered() {}

    public static void main(String[] arguments) throws IOException {
        for (int units = 0; units < 100; units++) {
            System.out.println(Till.charge(new Order(units, 25)));
        }
        ExecFileLoader executed = new ExecFileLoader();
        executed.load(new ByteArrayInputStream(RT.getAgent().getExecutionData(false)));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(executed.getExecutionDataStore(), coverage).analyzeAll(new File("classes"));
        TreeSet<String> methods = new TreeSet<>();
        int covered = 0;
        int total = 0;
        for (IClassCoverage type : coverage.getClasses()) {
            type.getMethods().forEach(method -> methods.add(type.getName() + "." + method.getName() + " "
                    + method.getInstructionCounter() + " " + method.getBranchCounter()));
            covered += type.getInstructionCounter().getCoveredCount();
            total += type.getInstructionCounter().getTotalCount();
        }
        methods.forEach(System.out::println);
        System.out.println(covered + " of " + total + " instructions covered");
        System.exit(covered > 0 ? 0 : 1);
    }

    /** The program calls none of its getters, so they must stay uncovered although the trace shows them. */
    static final class Order {
        private final int units;
        private final int price;
        private final List<String> notes = new ArrayList<>(List.of("fragile", "gift"));

        Order(int units, int price) {
            this.units = units;
            this.price = price;
        }

        public int getUnits() { return units; }

        public int getTotal() { return units > 0 ? units * price : 0; }

        public int getNoteCount() { return notes.size(); }
    }

    static final class Till {
        private Till() {}

        static int charge(Order order) {
            if (order.units > 1_000) {
                throw new IllegalArgumentException("too many");
            }
            return order.units * (order.units < 10 ? order.price : order.price - 1);
        }
    }
}
