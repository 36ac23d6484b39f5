import java.io.File;
import java.util.*;
import org.apache.commons.lang3.*;
import org.apache.commons.lang3.builder.ToStringBuilder;
import org.apache.commons.lang3.time.*;

public class Client {
    static final StringBuilder LOG = new StringBuilder();

    static void see(Object value) {
        LOG.append(value).append('\n');
    }

    public static void main(String[] args) throws Exception {
        FastDateFormat stamp = FastDateFormat.getInstance("EEE d MMM yyyy", Locale.UK);
        SystemUtils.getUserDir();
        SystemUtils.getHostName();
        for (int i = 0; i < 30; i++) {
            StopWatch watch = StopWatch.createStarted();
            String code = RandomStringUtils.randomAlphanumeric(8);
            see(code.length());
            StringUtils.isAlpha(code);
            int retries = RandomUtils.nextInt(0, 3);
            see(StringUtils.repeat('!', retries).length() == retries);
            int[] workers = {1, 2, 3};
            ArrayUtils.shuffle(workers);
            ArrayUtils.indexOf(workers, 2);
            Date due = DateUtils.addDays(DateUtils.truncate(new Date(), Calendar.DATE), i);
            stamp.format(due);
            DateUtils.getFragmentInDays(due, Calendar.MONTH);
            File log = File.createTempFile("job", ".log");
            see(StringUtils.substringAfterLast(log.getPath(), "."));
            StringUtils.abbreviateMiddle(log.getPath(), "..", 14);
            new ToStringBuilder(watch).append("log", log).append("id", UUID.randomUUID()).toString();
            log.delete();
            see(StringUtils.capitalize("job " + i));
            watch.stop();
            DurationFormatUtils.formatDurationHMS(watch.getTime());
            see(watch.isStopped());
        }
        System.out.println("digest " + UUID.nameUUIDFromBytes(LOG.toString().getBytes("UTF-8")));
    }
}
