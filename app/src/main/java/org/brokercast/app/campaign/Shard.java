package org.brokercast.app.campaign;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;

/** One share of a campaign's repeats: a run of consecutive ones, with all their cells. */
public record Shard(int number, int of) {
    public static final Shard WHOLE = new Shard(1, 1);

    private static final Pattern TEXT = Pattern.compile("(\\d{1,6})\\s*/\\s*(\\d{1,6})");

    public static Shard parse(String text) {
        Matcher matcher = TEXT.matcher(text.strip());
        Shard shard = matcher.matches()
                ? new Shard(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)))
                : new Shard(0, 0);
        if (shard.number < 1 || shard.number > shard.of) {
            throw new InputException("'" + text + "' is not a shard. Write one such as 2/5, counting from 1.");
        }
        return shard;
    }

    /** The cells of each of so many shards. */
    public static List<List<Cell>> cells(int shards, Campaign campaign) {
        return IntStream.rangeClosed(1, shards)
                .mapToObj(number -> new Shard(number, shards).cells(campaign))
                .toList();
    }

    public List<Cell> cells(Campaign campaign) {
        if (of > campaign.repeats()) {
            throw new InputException("The campaign has " + campaign.repeats() + " repeats, too few for " + of
                    + " shards. Use fewer shards, or more repeats.");
        }
        return campaign.cells().stream()
                .filter(cell -> (cell.repeat() - 1) * of / campaign.repeats() == number - 1)
                .toList();
    }
}
