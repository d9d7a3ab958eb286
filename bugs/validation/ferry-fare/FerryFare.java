public class FerryFare {
    public enum Deck { OPEN, LOUNGE, CABIN }

    private final Deck deck;
    private int adults;
    private int children;

    public FerryFare(Deck deck) {
        this.deck = deck;
    }

    public void addPassenger(int age) {
        if (age >= 16) {
            adults++;
        } else if (age >= 4) {
            children++;
        }
    }

    public int seatPrice() {
        switch (deck) {
            case CABIN:
                return 90;
            case LOUNGE:
                return 44;
            default:
                return 28;
        }
    }

    public int total(int metres, int axles) {
        int people = adults * seatPrice() + children * seatPrice() / 2;
        return metres == 0 ? people : people + surcharge(metres, axles);
    }

    static int surcharge(int metres, int axles) {
        int base = (metres + 2) * axles - metres / 2;
        return base + (axles + 1) * (metres + 1) - axles;
    }
}
