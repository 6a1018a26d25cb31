package org.brokercast.model.requirement;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.model.Units;

/** Why a finding has its verdict, as data. */
public interface Reason {
    /** The facts as a clause. It names no flag and no method, so that it suits every kind of user. */
    String text();

    default Remedy remedy() {
        return Remedy.NONE;
    }

    /** The same as a sentence. */
    default String sentence() {
        return StringUtils.capitalize(text()) + (text().endsWith(".") ? "" : ".");
    }

    /**
     * How often something happened.
     *
     * @param among the deliveries or publishes that it could have happened to; 0 where that is not known
     * @param late deliveries that count against the requirement too
     * @param open others that it may have happened to
     */
    record Count(Counted what, long count, long among, long late, long open) implements Reason {
        @Override
        public String text() {
            String some = Units.grouped(count) + (among == 0 ? "" : " of " + Units.grouped(among));
            return (what == Counted.ERRORS
                            ? Units.counted(count, "error")
                            : some
                                    + (what.ofDeliveries() ? " deliveries " : " publishes ")
                                    + (what == Counted.REFUSED ? "were refused" : what.happened))
                    + (late > 0 ? ", and " + Units.grouped(late) + " " + Counted.LATE.happened : "")
                    + (open > 0
                            ? "; of " + Units.grouped(open) + " others it is not known whether they would have come"
                            : "");
        }
    }

    /** There was nothing that it could have happened to. */
    record NothingToCount(Counted what) implements Reason {
        @Override
        public String text() {
            return what.ofDeliveries() ? "no delivery was due" : "nothing was sent";
        }
    }

    /** What speaks against an implied requirement; nothing where it holds. */
    record Faults(Requirement.Implied against, Map<Counted, Long> counts) implements Reason {
        @Override
        public String text() {
            return counts.isEmpty()
                    ? against.whenMet
                    : counts.entrySet().stream()
                            .map(fault -> Units.counted(fault.getValue(), noun(fault.getKey())) + " "
                                    + fault.getKey().happened)
                            .collect(Collectors.joining(", and "));
        }

        private static String noun(Counted what) {
            return what == Counted.UNCONNECTED ? "client" : what == Counted.BROKEN ? "connection" : "message";
        }
    }

    /**
     * How many latencies missed a limit.
     *
     * @param things what was timed, in the plural
     * @param someNeverCame whether failures are among the slow ones
     * @param allowed the share that may be slow
     */
    record Slow(String things, long slow, long all, boolean someNeverCame, double allowed) implements Reason {
        @Override
        public String text() {
            return Units.format(
                    "%s %% of %s %s took longer%s, and %s %% are allowed to",
                    Units.brief(100.0 * (double) slow / (double) Math.max(1, all)),
                    Units.grouped(all),
                    things,
                    someNeverCame ? " or never came" : "",
                    Units.plain(100 * allowed));
        }
    }

    record TooFew(long needed, long timed) implements Reason {
        @Override
        public String text() {
            return "it takes " + needed + " latencies to tell, and there were " + timed;
        }

        @Override
        public Remedy remedy() {
            return Remedy.MORE_TIME;
        }
    }

    /** For a share of the time, clients that wait for the broker could not even send within the limit. */
    record Stalled(double share, double allowed) implements Reason {
        @Override
        public String text() {
            return "the broker held the publishers up, so that for " + Units.brief(100 * share)
                    + " % of the time a message would have taken longer, and " + Units.plain(100 * allowed)
                    + " % are allowed to";
        }
    }

    /** The longest recovery, which is known only to lie between two times. The second is infinite where it did not end. */
    record Recovered(double leastSeconds, double mostSeconds) implements Reason {
        @Override
        public String text() {
            return Double.isInfinite(mostSeconds)
                    ? "the load ended before the broker had recovered"
                    : leastSeconds < mostSeconds
                            ? Units.format(
                                    "the broker took between %.1f and %.1f s to recover", leastSeconds, mostSeconds)
                            : Units.format("the longest recovery took %.1f s", mostSeconds);
        }
    }

    /** The share that was in time, by which a statistical test came to its verdict. */
    record Sampled(String things, double share, long count) implements Reason {
        @Override
        public String text() {
            return "about " + Units.percent(share) + " of " + Units.grouped(count) + " " + things + " were in time";
        }
    }

    /** A sequential test ended before its verdict. */
    record Unfinished(boolean interrupted) implements Reason {
        @Override
        public String text() {
            return interrupted
                    ? "the test was interrupted, so this is only what it had seen so far"
                    : "the time ran out before the evidence was clear";
        }

        @Override
        public Remedy remedy() {
            return interrupted ? Remedy.NONE : Remedy.MORE_TIME;
        }
    }

    /** The recorder was so busy or so late that a verdict may be its own doing. */
    record Lagged() implements Reason {
        @Override
        public String text() {
            return "the recorder lagged, so the outcome may be its own doing";
        }

        @Override
        public Remedy remedy() {
            return Remedy.LESS_WORK_FOR_US;
        }
    }

    /** Figures, and why they decide nothing. {@code figure} is 0 for a doubt that has none. */
    record Doubted(Reason seen, Doubt doubt, double figure) implements Reason {
        @Override
        public String text() {
            return seen.text() + ", but "
                    + doubt.pattern.replace(
                            "%s", doubt == Doubt.CLOCKS ? Units.brief(figure) : Units.grouped((long) figure));
        }

        @Override
        public Remedy remedy() {
            return doubt.remedy;
        }
    }

    /** The broker allows only a lower QoS than the profile asks for. */
    record LowerQos(int asked, int run) implements Reason {
        @Override
        public String text() {
            return "The broker allows at most QoS " + run + ", so the load was not run at QoS " + asked
                    + ". Allow that on the broker, or ask for QoS " + run + ".";
        }
    }

    record StagesCut(Duration staged, Duration run) implements Reason {
        @Override
        public String text() {
            return "The profile's stages take " + Units.clock(staged) + ", and only " + Units.clock(run)
                    + " of them were run.";
        }

        @Override
        public Remedy remedy() {
            return Remedy.MORE_TIME;
        }
    }

    /** The load ended before a stream that fires once did. */
    record EventCut(Duration at, Duration run) implements Reason {
        @Override
        public String text() {
            return "A stream of the profile fires after " + Units.clock(at) + ", and the load lasted only "
                    + Units.clock(run) + ".";
        }

        @Override
        public Remedy remedy() {
            return Remedy.MORE_TIME;
        }
    }

    /** The reason of the stream or group that did worst. */
    record Worst(String name, Reason reason) implements Reason {
        @Override
        public String text() {
            return "in '" + name + "', which did worst, " + reason.text();
        }

        @Override
        public Remedy remedy() {
            return reason.remedy();
        }
    }

    /** Keys of the profile that a run did not follow. */
    record Unfollowed(List<String> keys) implements Reason {
        @Override
        public String text() {
            return "The load was run without the profile's " + String.join(" and ", keys)
                    + ". Run it with 'load' or 'verify', or use a profile without them.";
        }
    }

    /** Each way in which the load that ran is not the one that was asked for. */
    record NotRun(List<Reason> gaps) implements Reason {
        @Override
        public String text() {
            return gaps.stream().map(Reason::text).collect(Collectors.joining(" "));
        }

        @Override
        public Remedy remedy() {
            return gaps.stream()
                    .map(Reason::remedy)
                    .max(Comparator.naturalOrder())
                    .orElse(Remedy.NONE);
        }
    }

    /** The run has no figures on it. */
    record Unseen() implements Reason {
        @Override
        public String text() {
            return "this kind of run cannot judge it";
        }
    }

    /** A reason that is in words already, such as one that was read from a file. */
    record Told(@Override String text) implements Reason {}
}
