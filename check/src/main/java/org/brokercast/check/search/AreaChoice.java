package org.brokercast.check.search;

import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.brokercast.check.standard.Area;
import org.brokercast.model.Defaults;

/** The areas that a user has asked for, beyond the basics. */
public record AreaChoice(Set<Area> named, boolean all) {
    public static final AreaChoice NONE = new AreaChoice(EnumSet.noneOf(Area.class), false);

    /** These and some more: the names of areas, or {@code all}. */
    public AreaChoice and(Collection<String> names) {
        Set<Area> more = EnumSet.noneOf(Area.class);
        more.addAll(named);
        Predicate<String> meansAll = name -> name.strip().equalsIgnoreCase("all");
        names.stream().filter(meansAll.negate()).map(Area::parse).forEach(more::add);
        more.remove(Area.BASICS);
        return new AreaChoice(more, all || names.stream().anyMatch(meansAll));
    }

    /** How long a check of them takes by default. */
    public Duration usualBudget() {
        return basicsOnly() ? Defaults.CHECK_BUDGET : Defaults.WIDE_CHECK_BUDGET;
    }

    /** The default limit of scenarios. Beyond the basics, the budget alone ends a check. */
    public int usualScenarios() {
        return basicsOnly() ? BehaviourCheck.SCENARIOS : Integer.MAX_VALUE;
    }

    private boolean basicsOnly() {
        return named.isEmpty() && !all;
    }

    /** The keys of a broker's entry that let a broker which we start offer these areas. */
    public Map<String, Object> brokerKeys() {
        return all || named.contains(Area.ALIASES) ? Map.of("topicAliases", true) : Map.of();
    }

    /** Forbidden packets go to somebody else's broker only if the user has named their area. */
    Set<Area> on(boolean launched) {
        Set<Area> areas = all ? EnumSet.allOf(Area.class) : EnumSet.of(Area.BASICS);
        areas.removeIf(area -> area == Area.ERRORS && !launched);
        areas.addAll(named);
        return areas;
    }

    boolean allowsOffences(boolean launched) {
        return launched || named.contains(Area.ERRORS);
    }
}
