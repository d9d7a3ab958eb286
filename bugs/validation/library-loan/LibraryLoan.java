import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

public class LibraryLoan {
    private final String title;
    private LocalDate due;
    private int renewals;

    public LibraryLoan(String title, LocalDate lent, int weeks) {
        if (weeks < 1 || weeks > 7) {
            throw new IllegalArgumentException(
                    "please keep the lending period between one and seven weeks");
        }
        this.title = title;
        this.due = lent.plusWeeks(weeks);
    }

    public boolean renew(LocalDate today) {
        if (renewals == 3 || isOverdue(today)) {
            return false;
        }
        renewals++;
        due = due.plusWeeks(2);
        return true;
    }

    public boolean isOverdue(LocalDate today) {
        return today.isAfter(due);
    }

    public long fineInCents(LocalDate today) {
        long late = ChronoUnit.DAYS.between(due, today);
        return Math.min(1500, Math.max(0, late) * 25);
    }

    public LocalDate due() {
        return due;
    }

    @Override
    public String toString() {
        return title + ", due " + due;
    }
}
