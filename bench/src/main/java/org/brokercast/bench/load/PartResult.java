package org.brokercast.bench.load;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/**
 * What one stream or group of a load did. The messages of a group are those that it sends or, if it only listens, those that it gets.
 *
 * @param group whose stream it is; absent for a group
 * @param verdict absent where no requirement was held against it
 * @param untimed the deliveries of which it is not known how long they took, or would have taken
 * @param unanswered the answers that its requests never got
 * @param connect absent for a stream
 * @param will absent for a stream, and for a group of which no will was due
 * @param willsMissing the deliveries of its wills that were due, and never came
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PartResult(
        @Nullable String group,
        int clients,
        @Nullable Verdict verdict,
        List<Finding> requirements,
        @JsonUnwrapped LoadResult.MessageCounts messages,
        long refused,
        long unknown,
        long damaged,
        long excused,
        long untimed,
        long unanswered,
        LoadResult.Spread delivery,
        LoadResult.Spread acknowledgement,
        LoadResult.Spread roundTrip,
        LoadResult.@Nullable Spread connect,
        LoadResult.@Nullable Spread will,
        @Nullable Long willsMissing) {

    /** By name, in the profile's order. */
    static Map<String, PartResult> ofStreams(
            Measured load, Function<Function<StreamJudge, Optional<Finding>>, List<Finding>> findings) {
        Map<String, PartResult> all = new LinkedHashMap<>();
        for (MessageStream stream : load.plan().roster().streams()) {
            if (!stream.will()) {
                all.put(
                        stream.name(),
                        of(
                                load,
                                LoadPart.of(load, stream),
                                stream.place(),
                                null,
                                findings.apply(judge -> judge.on(stream))));
            }
        }
        return all;
    }

    static Map<String, PartResult> ofGroups(
            Measured load, Function<Function<StreamJudge, Optional<Finding>>, List<Finding>> findings) {
        Map<String, PartResult> all = new LinkedHashMap<>();
        List<MessageStream> streams = load.plan().roster().streams();
        IntStream.range(0, load.plan().profile().groups().size()).forEach(place -> {
            LoadPart part = LoadPart.ofGroup(load, place);
            Tally wills = load.total()
                    .sum((index, receiver) -> index != Tally.NONE
                            && streams.get(index).will()
                            && streams.get(index).place() == place);
            all.put(part.name(), of(load, part, place, wills, findings.apply(judge -> judge.on(place))));
        });
        return all;
    }

    /** Only a group has {@code wills}. */
    private static PartResult of(
            Measured load, LoadPart part, int place, @Nullable Tally wills, List<Finding> findings) {
        Tally tally = part.tally();
        Tally due = wills != null && wills.due() > 0 ? wills : null;
        return new PartResult(
                wills == null ? load.plan().profile().groups().get(place).name() : null,
                load.plan().roster().size(place),
                Finding.verdictOn(findings).orElse(null),
                findings,
                LoadResult.MessageCounts.of(tally, load.seconds()),
                tally.get(Tally.Count.REFUSED),
                tally.get(Tally.Count.UNKNOWN),
                tally.get(Tally.Count.DAMAGED),
                tally.get(Tally.Count.EXCUSED),
                tally.get(Tally.Count.UNTIMED),
                part.unanswered(),
                LoadResult.Spread.of(tally.of(LoadLatency.DELIVERY)),
                LoadResult.Spread.of(tally.of(LoadLatency.ACKNOWLEDGEMENT)),
                LoadResult.Spread.of(tally.of(LoadLatency.ROUND_TRIP)),
                wills == null ? null : LoadResult.Spread.of(tally.of(LoadLatency.CONNECT)),
                due == null ? null : LoadResult.Spread.of(due.of(LoadLatency.WILL)),
                due == null ? null : Long.valueOf(due.get(Tally.Count.LOST)));
    }
}
