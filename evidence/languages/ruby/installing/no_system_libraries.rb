# A system's packages put libraries on Ruby's own load path, where even `bundle exec` finds them.
# RubyGems may lie there too, so the folders must stay on it.
require "rbconfig"

folders = RbConfig::CONFIG.values_at("vendordir", "sitedir", "vendorarchdir", "sitearchdir")
folders = folders.compact.reject(&:empty?).map { |folder| "#{folder}/" }

TracePoint.new(:script_compiled) do |event|
  path = event.instruction_sequence.path
  folder = folders.find { |each| path.start_with?(each) }
  name = folder && path.delete_prefix(folder).sub(%r{\A[\d.]+/}, "").delete_suffix(".rb")
  next if name.nil? || name.match?(%r{\A(?:rubygems|bundler)(?:/|\z)})

  raise LoadError, "cannot load such file -- #{name}"
end.enable
