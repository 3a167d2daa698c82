#include "table_writer.hpp"

#include <unordered_set>

#include "schema.hpp"

namespace ilk::sql {

ILK_INLINE bool TableWriter::Plan::fits(const Type& row_type, const LooseValues& loose) const {
  if (layout ? !layout->is_for(row_type) : row_type.kind() != Kind::map) return false;
  return is_plain ||
         std::ranges::equal(std::span(names).subspan(field_count()), loose, {}, {}, &LooseValues::value_type::first);
}

bool TableWriter::Plan::encode_row(View row, const LooseValues& loose, Scratch& scratch) {
  if (layout) {
    char* const object = static_cast<char*>(row.address());
    bool missed = false;
    for (Cell* cell = cells.data(); const Column& column : layout->columns) {
      if (column.shortcut && !column.shortcut->load(object, *cell)) [[unlikely]]
        missed = true;
      ++cell;
    }
    if (missed || needs_more) layout->write(layout->row(), row, missed ? all : without_shortcut, cells, scratch);
  }
  if (!loose.empty()) encode_loose(loose, scratch);
  return inserter->find_change(cells) == cells.size();
}

[[gnu::noinline]] void TableWriter::Plan::encode_loose(const LooseValues& loose, Scratch& scratch) {
  for (std::size_t position = field_count(); const auto& each : loose) {
    in_column(each.first, [&] {
      if (takes_any[position]) {
        cells[position] = encode(Form::any, each.second, scratch);
      } else {
        encode_by_type(each.second, cells[position], scratch);
      }
    });
    ++position;
  }
}

void TableWriter::Plan::refuse_change() const {
  const std::size_t position = inserter->find_change(cells);
  throw Exception(
      within_column(Error(ErrorKind::out_of_range, inserter->explain_change(cells, position)), names[position]));
}

ILK_INLINE LooseValues TableWriter::open(View& row) const {
  if (!plans_.empty() && plans_[0]->is_plain && *plans_[0]->layout->type == row.type() && row.can_addr()) return {};
  row = open_row(row);
  return loose_values(row);
}

ILK_INLINE std::int64_t TableWriter::insert(Connection& connection, View row, const LooseValues& loose) {
  // A plan from an earlier call may be for a table that has changed since, so only a new plan's refusal is final.
  for (;; plans_.clear()) {
    const bool is_first = !plans_.empty() && plans_[0]->fits(row.type(), loose);
    const bool is_new = !is_first && choose_plan(connection, row.type(), loose);
    Plan& plan = *plans_[0];
    Scratch scratch;
    if (!plan.encode_row(row, loose, scratch)) {
      if (is_new) plan.refuse_change();
    } else if (plan.inserter->insert(plan.cells)) {
      return plan.inserter->last_id();
    }
  }
}

std::int64_t TableWriter::insert(Connection& connection, View row) {
  const LooseValues loose = open(row);
  return insert(connection, row, loose);
}

bool TableWriter::choose_plan(Connection& connection, const Type& type, const LooseValues& loose) {
  const auto found = std::ranges::find_if(plans_, [&](const auto& plan) { return plan->fits(type, loose); });
  if (found != plans_.end()) return std::rotate(plans_.begin(), found, found + 1), false;
  plans_.insert(plans_.begin(), make_plan(connection, type, loose));
  if (plans_.size() > max_plans) plans_.pop_back();
  return true;
}

void TableWriter::Batch::add(View row) {
  const LooseValues loose = writer_.open(row);
  if (!plan_ || !plan_->fits(row.type(), loose)) {
    flush();
    writer_.insert(connection_, row, loose);
    Plan& plan = *writer_.plans_[0];
    plan_ = plan.inserter->batch_size() > 1 ? &plan : nullptr;
    full_size_ = plan.inserter->batch_size() * plan.cells.size();
    return;
  }
  Scratch scratch;
  if (!plan_->encode_row(row, loose, scratch)) plan_->refuse_change();
  hold(plan_->cells);
  if (waiting_.size() == full_size_ || byte_count_ > max_bytes) flush();
}

void TableWriter::Batch::hold(std::span<const Cell> row) {
  for (const Cell& cell : row) {
    Cell& held = waiting_.emplace_back(cell);
    if (!cell.has_bytes() || cell.bytes.empty()) continue;
    auto* const copy = static_cast<char*>(bytes_.allocate(cell.bytes.size(), 1));
    held.bytes = {copy, cell.bytes.copy(copy, cell.bytes.size())};
    byte_count_ += cell.bytes.size();
  }
}

void TableWriter::Batch::flush() {
  if (waiting_.empty()) return;
  if (waiting_.size() == full_size_) {
    plan_->inserter->insert_batch(waiting_);
  } else {
    for (std::span<const Cell> rest = waiting_; !rest.empty(); rest = rest.subspan(plan_->cells.size())) {
      if (!plan_->inserter->insert(rest.first(plan_->cells.size()))) refuse(ErrorKind::busy, "the table has changed");
    }
  }
  waiting_.clear();
  bytes_.release();
  byte_count_ = 0;
}

std::unique_ptr<TableWriter::Plan> TableWriter::make_plan(Connection& connection, const Type& type,
                                                          const LooseValues& loose) const {
  auto plan = std::make_unique<Plan>();
  const Table table(connection, name);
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
  plan->inserter = connection.prepare_insert(name, targets);
  return plan;
}

}  // namespace ilk::sql
