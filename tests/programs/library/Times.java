import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Calendar;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** java.time, and the older dates. */
public class Times {
    public static void main(String[] args) throws Exception {
        LocalDate leap = LocalDate.of(2024, 2, 29);
        System.out.println(leap.plusYears(1) + " " + leap.getDayOfWeek() + " " + Period.between(leap, LocalDate.EPOCH));
        System.out.println(leap.with(TemporalAdjusters.next(DayOfWeek.MONDAY)) + " " + YearMonth.from(leap).lengthOfMonth());
        Instant instant = Instant.parse("2021-03-04T05:06:07.089Z");
        System.out.println(instant.toEpochMilli() + " " + instant.truncatedTo(ChronoUnit.HOURS));
        System.out.println(Duration.between(Instant.EPOCH, instant) + " " + Duration.parse("PT90M").toHours());
        ZonedDateTime utc = instant.atZone(ZoneId.of("UTC"));
        System.out.println(utc + " " + utc.toOffsetDateTime().withOffsetSameInstant(ZoneOffset.ofHours(-3)));
        System.out.println(utc.format(DateTimeFormatter.ofPattern("EEEE, d MMM yyyy HH:mm a", Locale.US)));
        System.out.println(utc.format(DateTimeFormatter.RFC_1123_DATE_TIME));
        System.out.println(LocalDateTime.parse("01/02/2003 04:05", DateTimeFormatter.ofPattern("dd/MM/yyyy HH:mm")));
        System.out.println(utc.withZoneSameInstant(ZoneId.of("Asia/Tokyo")));
        System.out.println(Instant.now().isAfter(instant) + " " + LocalDate.now().isAfter(leap));
        try {
            LocalDate.of(2023, 2, 29);
        } catch (DateTimeException e) {
            System.out.println(e);
        }

        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd EEE HH:mm:ss z");
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        System.out.println(format.format(Date.from(instant)));
        Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
        calendar.setTimeInMillis(instant.toEpochMilli());
        System.out.printf("%d %tF %<tT %<tB%n", calendar.get(Calendar.WEEK_OF_YEAR), calendar);
    }
}
