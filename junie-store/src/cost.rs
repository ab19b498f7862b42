//! What a session has spent, and whether a limit can still be kept.

use junie_protocol::{Report, TurnStatus, Usage};

use crate::error::Error;
use crate::summary::SessionSummary;

/// Costs are sums of binary fractions, so 0.7 + 0.1 falls just short of 0.8.
const ROUNDING_USD: f64 = 1e-9;

impl SessionSummary {
    /// A turn counts as cut until it is known not to be, so that a kill needs no write.
    pub(crate) fn open_cost(&mut self) {
        self.cut_turns = self.cut_turns.saturating_add(1);
    }

    /// Takes what Junie has reported for the open turn.
    pub(crate) fn settle_cost(&mut self, usage: &[&Usage]) {
        self.cut_turns = self.cut_turns.saturating_sub(1);
        if let Some(row) = usage
            .iter()
            .find(|row| row.cost_usd.is_none() && has_tokens(row))
        {
            self.unpriced_model = Some(row.model.clone());
        }
        let costs = usage.iter().filter_map(|row| row.cost_usd);
        // JSON has no infinity.
        let add = |sum: f64, cost: f64| (sum + cost).min(f64::MAX);
        if let Some(cost_usd) = costs.reduce(add) {
            self.dearest_turn_usd = Some(self.dearest_turn().max(cost_usd));
            self.priced_turns = self.priced_turns.saturating_add(1);
            self.cost_usd = Some(add(self.cost_usd.unwrap_or(0.0), cost_usd));
        }
    }

    pub(crate) fn check_cost(&self, limit_usd: f64) -> Result<(), Error> {
        let estimated_usd = self.cut_turns as f64 * self.dearest_turn();
        let spent_usd = self.cost_usd.unwrap_or(0.0) + estimated_usd;
        if spent_usd + ROUNDING_USD >= limit_usd {
            return Err(Error::CostLimit {
                spent_usd,
                estimated_usd,
                limit_usd,
            });
        }
        match &self.unpriced_model {
            Some(model) => Err(Error::CostUnknown(model.clone())),
            None => Ok(()),
        }
    }

    /// A summary in format 2 has only the total, which gives the average.
    fn dearest_turn(&self) -> f64 {
        let average = || Some(self.cost_usd? / self.priced_turns.max(1) as f64);
        self.dearest_turn_usd.or_else(average).unwrap_or(0.0)
    }
}

/// Whether a turn that reported no usage may have spent money. One that failed before its first
/// step, as with a wrong key, has not.
pub(crate) fn was_cut(report: &Report, has_worked: bool) -> bool {
    if report.status() == TurnStatus::Completed || report.confirmed_id().is_some() {
        return false;
    }
    let timeouts = [junie_codes::TURN_TIMEOUT, junie_codes::IDLE_TIMEOUT];
    let has_timed_out = report
        .result()
        .code
        .is_some_and(|code| timeouts.contains(&code.as_str()));
    has_worked || has_timed_out || report.status() == TurnStatus::Cancelled
}

fn has_tokens(row: &Usage) -> bool {
    let cached = [row.cache_read_input_tokens, row.cache_creation_input_tokens];
    row.input_tokens > 0 || row.output_tokens > 0 || cached != [0, 0]
}
