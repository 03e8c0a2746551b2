# Mailvane's posting filter for INN: tags the articles that local users post through nnrpd.
# It never refuses a post. If anything fails, the article goes on untagged and syslog says why.

use strict;
use warnings;
use IPC::Open3 ();
use Symbol ();

our (%hdr, $body, $modify_headers);

my @command = ('mailvane', 'filter');
my $prefix = 'X-Mailvane';    # as headers.prefix in mailvane.yaml

my $ours = qr/\Q$prefix\E-(?:Category|Votes|Status)/i;

# The article as `mailvane filter` writes it.
sub mailvane_filter {
    # A file and not a pipe, which would fill up while the filter waits for us to read.
    open my $article, '+>', undef or die "cannot make a temporary file: $!\n";
    print {$article} map({ "$_: $hdr{$_}\n" } sort keys %hdr), "\n", $body // '';
    seek $article, 0, 0 or die "cannot write a temporary file: $!\n";

    my ($output, $errors) = (Symbol::gensym(), Symbol::gensym());
    my $pid = IPC::Open3::open3('<&' . fileno $article, $output, $errors, @command);
    local $/;
    my ($tagged, $complaint) = (scalar <$output>, scalar <$errors>);
    waitpid $pid, 0;
    die $complaint if $complaint;
    return $tagged // '';
}

sub mailvane_tag {
    my ($head) = split /\r?\n\r?\n/, mailvane_filter(), 2;

    for (split /\r?\n(?![ \t])/, $head // '') {
        $hdr{$1} = $2 if /\A($ours|Subject): (.*)\z/s;
    }
}

sub filter_post {
    my @forged = grep { /\A$ours\z/ } keys %hdr;

    delete @hdr{@forged};
    eval { mailvane_tag(); 1 } or INN::syslog('warning', "not tagged: $@");
    # Rewriting keeps only the last of a repeated header, so ask for it only when it is needed.
    $modify_headers = @forged || grep({ /\A$ours\z/ } keys %hdr) ? 1 : 0;
    return '';
}

1;
