import static org.mockito.Mockito.CALLS_REAL_METHODS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.mockitoSession;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.verifyNoMoreInteractions;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import java.util.ArrayList;
import java.util.List;
import org.mockito.MockMakers;
import org.mockito.MockitoSession;
import org.mockito.exceptions.misusing.UnnecessaryStubbingException;
import org.mockito.quality.Strictness;

/** Hands mocks and spies across a border. Mockito would notice any getter that the agent called on them. */
public final class Mocks {
    private Mocks() {}

    public static void main(String[] arguments) {
        int interactions = 0;
        for (int round = 0; round < 20; round++) {
            for (String maker : List.of(MockMakers.INLINE, MockMakers.SUBCLASS)) {
                interactions += mocks(maker) + spies(maker);
                unusedStubStaysUnused(maker);
            }
        }
        System.out.println("a real object of a mocked class: " + Teller.fee(new Account(), () -> 3, List.of()));
        System.out.println(interactions + " interactions, all expected");
    }

    private static int mocks(String maker) {
        MockitoSession session = mockitoSession().strictness(Strictness.STRICT_STUBS).startMocking();
        Account account = mock(Account.class, withSettings().mockMaker(maker));
        Tariff tariff = mock(Tariff.class, withSettings().mockMaker(maker));
        List<?> history = mock(ArrayList.class, withSettings().mockMaker(maker));
        when(account.getBalance()).thenReturn(500, 900);
        when(tariff.getPercent()).thenReturn(2);
        System.out.println(Teller.fee(account, tariff, history));
        verifyNoMoreInteractions(account, tariff);
        verifyNoInteractions(history);
        session.finishMocking();
        return interactions(account) + interactions(tariff);
    }

    private static int spies(String maker) {
        Account account = spy(Account.class, new Account(), maker);
        List<?> history = spy(ArrayList.class, new ArrayList<>(List.of("opened")), maker);
        System.out.println(Teller.fee(account, () -> 1, history));
        verify(account).getBalance();
        verifyNoMoreInteractions(account, history);
        return interactions(account) + interactions(history);
    }

    private static void unusedStubStaysUnused(String maker) {
        MockitoSession session = mockitoSession().strictness(Strictness.STRICT_STUBS).startMocking();
        Account account = mock(Account.class, withSettings().mockMaker(maker));
        when(account.getDoubled()).thenReturn(7);
        System.out.println(Teller.fee(account, () -> 1, List.of()));
        try {
            session.finishMocking();
        } catch (UnnecessaryStubbingException expected) {
            return;
        }
        throw new AssertionError("something used the stub");
    }

    private static <T> T spy(Class<T> type, Object real, String maker) {
        return mock(type, withSettings().mockMaker(maker).spiedInstance(real).defaultAnswer(CALLS_REAL_METHODS));
    }

    private static int interactions(Object mock) {
        return mockingDetails(mock).getInvocations().size();
    }

    public interface Tariff {
        int getPercent();
    }

    public static class Account {
        private int balance = 100;

        public int getBalance() { return balance; }

        public int getDoubled() { return 2 * getBalance(); }
    }

    static final class Teller {
        private Teller() {}

        static int fee(Account account, Tariff tariff, List<?> history) {
            return account.getBalance() * tariff.getPercent() / 100;
        }
    }
}
