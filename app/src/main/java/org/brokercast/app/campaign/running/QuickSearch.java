package org.brokercast.app.campaign.running;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.requirement.Requirement;

/** What the quick start searches its broker's capacity for, and for how long. A forecast can be made for one of the requirements. */
public record QuickSearch(List<Requirement> requirements, Duration time) {}
