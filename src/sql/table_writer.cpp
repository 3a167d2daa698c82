#include "table_writer.hpp"

#include <unordered_set>

#include "schema.hpp"

namespace ilk::sql {

std::int64_t TableWriter::insert(Connection& connection, View row) {
  LooseValues loose;
  if (plans_.empty() || !plans_[0]->is_plain || *plans_[0]->layout->type != row.type() || !row.can_addr()) {
    row = open_row(row);
    loose = loose_values(row);
  }
  // A plan from an earlier call may be for a table that has changed since, so only a new plan's refusal is final.
  for (;; plans_.clear()) {
    const auto found = std::ranges::find_if(plans_, [&](const auto& plan) { return plan->fits(row.type(), loose); });
    const bool is_new = found == plans_.end();
    if (is_new) {
      plans_.insert(plans_.begin(), make_plan(connection, row.type(), loose));
      if (plans_.size() > max_plans) plans_.pop_back();
    } else if (found != plans_.begin()) {
      std::rotate(plans_.begin(), found, found + 1);
    }
    Plan& plan = *plans_[0];
    Scratch scratch;
    plan.encode_row(row, loose, scratch);
    if (const std::optional<Inserter::Change> change = plan.inserter->find_change(plan.cells)) {
      if (!is_new) continue;
      in_column(plan.names[change->position], [&] { refuse(ErrorKind::out_of_range, "{}", change->how); });
    }
    if (const std::optional<std::int64_t> id = plan.inserter->insert(plan.cells)) return *id;
  }
}

void TableWriter::Batch::add(View row) {
  if (&row.type() != type_) {
    flush();
    writer_.insert(connection_, row);
    const Plan& plan = *writer_.plans_[0];
    const bool can_wait = plan.is_plain && plan.layout->is_for(row.type()) && plan.inserter->batch_size() > 1;
    type_ = can_wait ? &row.type() : nullptr;
    full_size_ = plan.inserter->batch_size() * plan.cells.size();
    return;
  }
  Plan& plan = *writer_.plans_[0];
  plan.encode_row(row, {}, scratch_);
  if (const auto change = plan.inserter->find_change(plan.cells)) refuse(ErrorKind::out_of_range, "{}", change->how);
  waiting_.insert(waiting_.end(), plan.cells.begin(), plan.cells.end());
  if (waiting_.size() < full_size_) return;
  plan.inserter->insert_batch(waiting_);
  waiting_.clear();
  scratch_ = {};
}

void TableWriter::Batch::flush() {
  for (std::span<const Cell> rest = waiting_; !rest.empty();) {
    const Plan& plan = *writer_.plans_[0];
    if (!plan.inserter->insert(rest.first(plan.cells.size()))) refuse(ErrorKind::busy, "the table has changed");
    rest = rest.subspan(plan.cells.size());
  }
  waiting_.clear();
}

std::unique_ptr<TableWriter::Plan> TableWriter::make_plan(Connection& connection, const Type& type,
                                                          const LooseValues& loose) const {
  auto plan = std::make_unique<Plan>();
  const Table table(connection, table_);
  if (!table.exists()) refuse(ErrorKind::no_such_key, "there is no such table");
  std::vector<std::string> targets;
  std::unordered_set<const ColumnDefinition*> taken;
  const auto add = [&](std::span<const std::string> names) {
    const ColumnDefinition* column = table.find(names);
    if (!column)
      refuse(ErrorKind::no_such_member, "it has no column {}{}", in_quotes(names[0]), table.suggestion(names[0]));
    if (!taken.insert(column).second)
      refuse(ErrorKind::ambiguous, "there are two values for the column {}", in_quotes(column->name));
    plan->names.push_back(names[0]);
    plan->takes_any.push_back(column->storage == Storage::null);
    targets.push_back(column->name);
  };

  if (type.kind() != Kind::map) {
    const Layout& layout = plan->layout.emplace(type);
    layout.check_named();
    plan->is_plain = type.kind() == Kind::structure && !type.is_polymorphic() && !type.is_run_time_class();
    plan->all = plan->without_shortcut = Selection(layout.columns.size(), true);
    for (const Column& column : layout.columns) {
      plan->without_shortcut.set(targets.size(), !column.shortcut);
      add(column.names);
    }
    const auto is_empty = [](const Part& part) { return part.parent && part.first_column == part.end_column; };
    plan->needs_more = plan->without_shortcut.has_any_of(layout.row()) || std::ranges::any_of(layout.parts, is_empty);
  }
  for (const auto& [name, value] : loose) add({&name, 1});
  plan->cells.resize(targets.size());
  plan->inserter = connection.prepare_insert(table_, targets);
  return plan;
}

bool TableWriter::Plan::fits(const Type& row_type, const LooseValues& loose) const {
  return (layout ? layout->is_for(row_type) : row_type.kind() == Kind::map) &&
         std::ranges::equal(std::span(names).subspan(field_count()), loose, {}, {}, &LooseValues::value_type::first);
}

void TableWriter::Plan::encode_row(View row, const LooseValues& loose, Scratch& scratch) {
  Cell* cell = cells.data();
  if (layout) {
    char* const object = static_cast<char*>(row.address());
    bool missed = false;
    for (const Column& column : layout->columns) {
      missed |= column.shortcut && !column.shortcut->load(object, *cell);
      ++cell;
    }
    if (missed || needs_more) layout->write(layout->row(), row, missed ? all : without_shortcut, cells, scratch);
  }
  for (const auto& each : loose) {
    const bool is_any = takes_any[static_cast<std::size_t>(cell - cells.data())];
    *cell++ = in_column(each.first, [&] {
      return is_any ? encode(Form::any, each.second, scratch) : encode_by_type(each.second, scratch);
    });
  }
}

}  // namespace ilk::sql
