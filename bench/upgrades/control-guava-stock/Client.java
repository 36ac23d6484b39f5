import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.cache.*;
import com.google.common.collect.*;
import java.util.*;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    static class Prices extends CacheLoader<String, Integer> {
        @Override
        public Integer load(String item) {
            see("priced " + item);
            return item.length() * 25;
        }
    }

    public static void main(String[] args) throws Exception {
        RemovalListener<String, Integer> listener = removal -> see("evicted " + removal.getKey());
        LoadingCache<String, Integer> prices = CacheBuilder.newBuilder()
                .concurrencyLevel(1).maximumSize(4).removalListener(listener).build(new Prices());
        Splitter splitter = Splitter.on(',').trimResults().omitEmptyStrings();
        Multiset<String> sold = TreeMultiset.create();
        String[] items = {"tea", "flour", "oat milk", "rice", "lentils", "salt", "honey"};
        for (int i = 0; i < 40; i++) {
            ImmutableList.Builder<Integer> bill = ImmutableList.builder();
            for (String item : splitter.split(items[i % 7] + " ,, " + items[i * i % 7])) {
                see(sold.add(item, 1 + i % 2));
                bill.add(prices.getUnchecked(item));
            }
            see(Joiner.on('+').join(bill.build().reverse()));
        }
        see(sold.toString());
        see(prices.size());
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
