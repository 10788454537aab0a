// Puts what was learnt about a rival into a record, and its doubts into words.
#pragma once

#include <span>

#include "harness/measure/rival.hpp"
#include "harness/measure/testbed.hpp"

namespace podium {

/// The record of a rival that did not get as far as being timed.
Record untimed_record(const Task& task, Mode mode, const std::string& name, const Finding& finding);

/// It is not yet ranked.
Record record_of(const Testbed& testbed, const Job& job, Mode mode, const Rival& rival,
                 std::span<const FileMatrix> files);

}  // namespace podium
